import { BookOpen, Check, Ellipsis, Keyboard, LogOut, Monitor, Moon, Sun } from 'lucide-react';
import { useTheme } from 'next-themes';
import { signOut } from '../session/session.js';
import { IconButton } from '../ui/button.js';
import { Menu, MenuItem, MenuRule } from '../ui/menu.js';
import { toast } from '../ui/toasts.js';
import { showShortcuts } from './shortcuts.js';

const THEMES = [
  { name: 'system', label: 'System theme', icon: Monitor },
  { name: 'light', label: 'Light theme', icon: Sun },
  { name: 'dark', label: 'Dark theme', icon: Moon },
];

export function AccountMenu() {
  const { theme, setTheme } = useTheme();
  return (
    <Menu trigger={<IconButton icon={Ellipsis} label="Theme, help and sign out" />}>
      {THEMES.map(({ name, label, icon }) => (
        <MenuItem key={name} icon={icon} onClick={() => setTheme(name)}>
          <span className="flex-1">{label}</span>
          {theme === name && <Check size={14} />}
        </MenuItem>
      ))}
      <MenuRule />
      <MenuItem icon={Keyboard} onClick={showShortcuts}>
        Keyboard shortcuts
      </MenuItem>
      <MenuItem icon={BookOpen} onClick={() => open('/api/docs')}>
        API reference
      </MenuItem>
      <MenuRule />
      <MenuItem
        icon={LogOut}
        onClick={() => void signOut().catch((error: Error) => toast(error.message, 'failed'))}
      >
        Sign out
      </MenuItem>
    </Menu>
  );
}
