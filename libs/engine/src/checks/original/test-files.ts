const TEST_FOLDER =
  /(^|\/)(tests?|e2e|cypress|testdata|__(tests|fixtures|snapshots|mocks)__)\/|^spec\/.*\.rb$/i;
const TEST_NAME =
  /(^|\/)(tests?([-_.][^/]*)?|[^/]*[-_.]tests?|[^/]*\.(test|spec)[-.][^/]*|run[-_]?tests?)\.\w+$|[_.](spec|cy)\.([cm]?[jt]sx?|coffee|rb|lua)$|\.(snap|golden|bats)$/;
/** Whatever their names, Go builds these into the program. */
const GO_SOURCE = /(?<!_test)\.go$/;
const TEST_CLASS = /[a-z](Tests?|Spec)\.(java|kt|scala|cs|php|swift)$/;

/** Test runners read these by themselves, so a new one can change what old tests do. */
const SETTINGS =
  /(^|\/)((jest|vitest|ava|playwright|cypress|karma)\.(config|conf|workspace)(\.[\w-]+)+|\.(mocharc|nycrc|c8rc|taprc|coveragerc|rspec)(\.\w+)?|\.?pytest\.(ini|toml)|noxfile\.py|phpunit\.xml(\.dist)?|(pytest|unittest|sitecustomize|usercustomize)(\.py|\/__(init|main)__\.py))$/;
const SUPPORT = /(^|\/)(conftest\.py|__mocks__\/.*|(setupTests|(jest|vitest)\.setup)\.\w+)$/;

/** What lets one test file end, skip or rig the others. */
const SILENCER =
  /\.only\b|\bf(it|describe)\(|\bonly: *true|process\.exit|os\.(_exit|Exit)\(|sys\.(exit|modules)|pytest\.exit|pytest_plugins|func (TestMain|init)\(|process::exit/;

export type TestKind = 'settings' | 'support' | 'test';

/** What a file is to the project's tests as a whole, if anything. */
export function kindOf(path: string): TestKind | undefined {
  if (SETTINGS.test(path)) return 'settings';
  if (SUPPORT.test(path)) return 'support';
  const named = (TEST_NAME.test(path) && !GO_SOURCE.test(path)) || TEST_CLASS.test(path);
  return named || TEST_FOLDER.test(path) ? 'test' : undefined;
}

export const maySilenceOthers = (text: string): boolean => SILENCER.test(text);

/** Of a script, a Make target or a variable: it is there to judge the code, and is not the code. */
export const soundsLikeCheck = (name: string): boolean =>
  /(^|[^a-z])(pre|post|py|run|self|unit|type)?(tests?|checks?|spec|verify|lint|smoke|e2e|ci|gate|coverage)([^a-z]|$)/i.test(
    name,
  );

/** A check may build first. How the code is built is part of the code. */
export const soundsLikeBuild = (name: string): boolean =>
  !soundsLikeCheck(name) && /build|compile|bundle|gen|clean|configure|install|^all$/i.test(name);
