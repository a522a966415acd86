export { RoadmapPage as default } from '../../../roadmap/roadmap-page.js';
