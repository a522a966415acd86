export { TaskPage as default } from '../../../task/task-page.js';
