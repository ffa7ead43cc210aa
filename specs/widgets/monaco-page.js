export function showMonaco(editor) {
  // No test needs the work that Monaco gives to a worker.
  window.MonacoEnvironment = { getWorker: () => new Worker('data:text/javascript,') };
  const box = document.querySelector('#widget');
  box.style.height = '300px';
  const view = editor.create(box, { value: window.initial, ariaLabel: 'Editor' });
  window.state = () => view.getValue();
}
