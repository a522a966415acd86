import { MessageCircleQuestion, ShieldAlert, Undo2 } from 'lucide-react';
import type { Task } from '@lemming/roadmap/schema.js';
import { TaskAnswerBox } from '../tasks/answer-box.js';
import { Markdown } from '../ui/markdown.js';
import { Notice } from '../ui/notice.js';
import { Ago } from '../ui/time.js';
import { Reason } from './reason.js';

export function TaskNotices({ task, revertedAt }: { task: Task; revertedAt?: number }) {
  const { id, status, question, reason, waiver, superseded_reason } = task;
  return (
    <>
      {status === 'blocked' && (
        <Notice tone="warn" icon={MessageCircleQuestion} title="It needs your answer">
          <Markdown text={question ?? reason ?? ''} className="mb-2" />
          <TaskAnswerBox id={id} />
        </Notice>
      )}
      {status === 'failed' && reason && (
        <Notice tone="bad" title="Why it failed">
          <Reason text={reason} />
        </Notice>
      )}
      {status === 'superseded' && superseded_reason && (
        <Notice title="Why it was superseded">{superseded_reason}</Notice>
      )}
      {status === 'completed' && waiver && (
        <Notice tone="warn" icon={ShieldAlert} title="It landed under a waiver">
          {waiver}
        </Notice>
      )}
      {revertedAt && (
        <Notice icon={Undo2}>
          Its change was reverted <Ago time={revertedAt} />.
        </Notice>
      )}
    </>
  );
}
