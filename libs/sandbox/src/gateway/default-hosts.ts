/** What `network: default` allows, on ports 80 and 443: package registries and git hosts. */
export const DEFAULT_HOSTS = [
  // JavaScript
  'registry.npmjs.org',
  'registry.yarnpkg.com',
  'repo.yarnpkg.com',
  'nodejs.org',
  'jsr.io',
  'npm.jsr.io',
  // Python
  'pypi.org',
  'pypi.python.org',
  'files.pythonhosted.org',
  'conda.anaconda.org',
  // Rust
  'crates.io',
  'index.crates.io',
  'static.crates.io',
  'static.rust-lang.org',
  // Go, whose proxy redirects large modules to Google's storage
  'proxy.golang.org',
  'storage.googleapis.com',
  'sum.golang.org',
  // The JVM, Ruby, PHP and .NET
  'repo.maven.apache.org',
  'repo1.maven.org',
  'plugins.gradle.org',
  'plugins-artifacts.gradle.org',
  'services.gradle.org',
  'rubygems.org',
  'index.rubygems.org',
  'packagist.org',
  'repo.packagist.org',
  'api.nuget.org',
  // Git hosts
  'github.com',
  'api.github.com',
  'codeload.github.com',
  '*.githubusercontent.com',
  'gitlab.com',
  'bitbucket.org',
  'codeberg.org',
];
