'use client';
import { Failure } from '../../ui/states.js';

/** The usual cause is a server that was upgraded under an open tab, so a retry loads the page anew. */
export default function PageError({ error }: { error: Error }) {
  return <Failure message={error.message} retry={() => location.reload()} />;
}
