'use client';
import { clsx } from 'clsx';
import { ChevronLeft, FileCode, SquareArrowOutUpRight } from 'lucide-react';
import { addressOf, useParam, useScope } from '../address/address.js';
import { ViewLink } from '../address/view-link.js';
import { InProject, Page } from '../shell/page.js';
import { iconButtonClass } from '../ui/button.js';
import { Empty } from '../ui/states.js';
import { FileViewer } from './file-viewer.js';
import { Folder } from './tree.js';

/** Tree and viewer side by side. A phone shows one at a time. */
export function FilesPage() {
  const { project } = useScope();
  const path = useParam('path');
  const line = useParam('line');
  return (
    <InProject>
      <Page title="Files" className="max-w-none!">
        <div className="relative min-h-96 flex-1">
          <div className="absolute inset-0 flex overflow-hidden rounded-lg border">
            <nav
              aria-label="File tree"
              className={clsx(
                'w-full shrink-0 overflow-y-auto bg-sunken p-1.5 lg:w-64 lg:border-r',
                path && 'max-lg:hidden',
              )}
            >
              <Folder path="" depth={0} />
            </nav>
            {path ? (
              <FileViewer
                key={path}
                path={path}
                before={
                  <ViewLink
                    href={addressOf('files', { project })}
                    aria-label="Back to the tree"
                    className={clsx(iconButtonClass, '-ml-2 lg:hidden')}
                  >
                    <ChevronLeft size={16} />
                  </ViewLink>
                }
                after={
                  <a
                    href={addressOf('file', { project, path, line })}
                    target="_blank"
                    rel="noreferrer"
                    aria-label="Open in its own window"
                    title="Open in its own window"
                    className={iconButtonClass}
                  >
                    <SquareArrowOutUpRight size={15} />
                  </a>
                }
              />
            ) : (
              <div className="grid flex-1 place-items-center max-lg:hidden">
                <Empty icon={FileCode} title="Choose a file">
                  This is the project’s folder as it is now. Git data and .env files are hidden.
                </Empty>
              </div>
            )}
          </div>
        </div>
      </Page>
    </InProject>
  );
}
