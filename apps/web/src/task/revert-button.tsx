import { Undo2 } from 'lucide-react';
import { useScope } from '../address/address.js';
import { Button } from '../ui/button.js';
import { Confirm, showDialog } from '../ui/dialog-host.js';

export function RevertButton({ id }: { id: string }) {
  const confirm = (
    <Confirm
      title="Revert this task?"
      submit="Revert"
      action="revertTask"
      input={{ ...useScope(), id }}
      refreshes="listAttempts"
    >
      Its change is undone in the project. If later work clashes with that, nothing is changed.
    </Confirm>
  );
  return (
    <Button icon={Undo2} onClick={() => showDialog(confirm)}>
      Revert
    </Button>
  );
}
