import { Toast } from '@base-ui/react/toast';
import { CircleAlert, CircleCheck, X } from 'lucide-react';
import { IconButton } from './button.js';
import { Message } from './message.js';

const manager = Toast.createToastManager();

export function toast(message: string, type: 'done' | 'failed' = 'done') {
  manager.add({ title: <Message text={message} />, type, timeout: type === 'done' ? 4000 : 15_000 });
}

export function Toasts() {
  return (
    <Toast.Provider toastManager={manager}>
      <Toast.Viewport className="fixed inset-x-3 bottom-18 z-50 flex flex-col gap-2 md:right-5 md:bottom-5 md:left-auto md:w-96">
        <ToastList />
      </Toast.Viewport>
    </Toast.Provider>
  );
}

function ToastList() {
  return Toast.useToastManager().toasts.map((item) => (
    <Toast.Root
      key={item.id}
      toast={item}
      className="flex items-center gap-2.5 rounded-lg border border-edge bg-raised py-1.5 pr-1.5 pl-3 shadow-lg data-limited:hidden"
    >
      {item.type === 'failed' ? (
        <CircleAlert size={16} className="shrink-0 text-bad" />
      ) : (
        <CircleCheck size={16} className="shrink-0 text-good" />
      )}
      <Toast.Title render={<p />} className="min-w-0 flex-1 wrap-anywhere" />
      <Toast.Close aria-hidden={false} render={<IconButton icon={X} label="Dismiss" />} />
    </Toast.Root>
  ));
}
