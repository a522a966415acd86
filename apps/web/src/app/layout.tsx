import './theme.css';
import type { Metadata } from 'next';
import { ThemeProvider } from 'next-themes';
import type { ReactNode } from 'react';
import { Gate } from '../session/gate.js';

export const metadata: Metadata = { icons: '/icon.svg' };

export default function Layout({ children }: { children: ReactNode }) {
  return (
    <html lang="en" suppressHydrationWarning>
      <body>
        <ThemeProvider attribute="data-theme" enableColorScheme={false}>
          <Gate>{children}</Gate>
        </ThemeProvider>
      </body>
    </html>
  );
}
