import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { checkSession } from '../data/client.js';
import { Logo } from '../shell/logo.js';
import { Button } from '../ui/button.js';
import { Field, Input } from '../ui/field.js';
import { Notice } from '../ui/notice.js';
import { signIn } from './session.js';

export function SignIn({ refusal }: { refusal?: string }) {
  const [token, setToken] = useState('');
  const request = useMutation({ mutationFn: signIn, onSuccess: checkSession });
  const problem = request.isIdle ? refusal : request.error?.message;
  return (
    <main className="grid min-h-dvh place-items-center p-4">
      <title>Sign in · Lemming</title>
      <form
        className="w-full max-w-sm space-y-4 rounded-xl border bg-surface p-6 shadow-sm"
        onSubmit={(event) => {
          event.preventDefault();
          request.mutate(token);
        }}
      >
        <Logo size={36} />
        <div className="space-y-1">
          <h1 className="text-lg font-semibold tracking-tight">Sign in to Lemming</h1>
          <p className="text-muted">
            Open the link that the server printed when it started, or paste it here.
          </p>
        </div>
        <Field label="Token or login link">
          <Input
            type="password"
            autoComplete="current-password"
            required
            value={token}
            onChange={(event) => setToken(event.target.value)}
          />
        </Field>
        {problem && <Notice tone="bad">{problem}</Notice>}
        <Button type="submit" look="primary" busy={request.isPending} className="w-full">
          Sign in
        </Button>
      </form>
    </main>
  );
}
