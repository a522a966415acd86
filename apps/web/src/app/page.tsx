'use client';
import { useEffect, useState } from 'react';
import { formatSeconds } from '@lemming/base/time.js';

export default function Page() {
  const [health, setHealth] = useState('Connecting…');
  useEffect(() => {
    const start = performance.now();
    fetch('/api/health').then(
      ({ status }) =>
        setHealth(`The server answered ${status} in ${formatSeconds((performance.now() - start) / 1000)}.`),
      () => setHealth('The server does not answer.'),
    );
  }, []);
  return (
    <main className="p-8">
      <h1 className="text-xl font-semibold">Lemming</h1>
      <p>{health}</p>
    </main>
  );
}
