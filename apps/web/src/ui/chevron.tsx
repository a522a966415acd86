import { clsx } from 'clsx';
import { ChevronRight } from 'lucide-react';

/** Marks something that folds open. */
export function Chevron({ open }: { open: boolean }) {
  return (
    <ChevronRight
      size={14}
      className={clsx('shrink-0 text-muted transition-transform', open && 'rotate-90')}
    />
  );
}
