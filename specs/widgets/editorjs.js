import EditorJS from '@editorjs/editorjs';

const blocks = window.initial.split('\n').map((text) => ({ type: 'paragraph', data: { text } }));
const editor = new EditorJS({ holder: 'widget', data: { blocks }, minHeight: 20, logLevel: 'ERROR' });
window.state = async () => (await editor.save()).blocks.map(({ data }) => data.text).join('\n');
