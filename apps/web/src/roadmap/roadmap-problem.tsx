import { FileWarning } from 'lucide-react';
import { useRoadmap } from '../data/live-roadmap.js';
import { Page } from '../shell/page.js';
import { Notice } from '../ui/notice.js';
import { Failure, Loading } from '../ui/states.js';

export function RoadmapProblem() {
  const { problem } = useRoadmap();
  if (!problem) return null;
  if (problem.code !== 'broken-roadmap') return <Notice tone="bad">{problem.message}</Notice>;
  return (
    <Notice tone="bad" icon={FileWarning} title="The roadmap file cannot be read">
      <p>{problem.message}</p>
      <p>Nothing new starts until the file is mended. This page then goes on by itself.</p>
    </Notice>
  );
}

/** A page whose roadmap has not arrived, or cannot. */
export function WithoutRoadmap({ title }: { title: string }) {
  const { problem } = useRoadmap();
  return (
    <Page title={title}>
      {!problem ? (
        <Loading />
      ) : problem.code === 'broken-roadmap' ? (
        <RoadmapProblem />
      ) : (
        <Failure message={problem.message} />
      )}
    </Page>
  );
}
