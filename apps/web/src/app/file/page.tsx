export { FileWindow as default } from '../../files/file-window.js';
