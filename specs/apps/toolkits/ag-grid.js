import { AllCommunityModule, createGrid, ModuleRegistry } from 'ag-grid-community';

ModuleRegistry.registerModules([AllCommunityModule]);
const holder = document.querySelector('#widget');
holder.style.height = '400px';
const rowData = Array.from({ length: 500 }, (_, at) => ({ bed: `Bed ${at}`, crop: `Crop ${at}` }));
const grid = createGrid(holder, {
  rowData,
  columnDefs: [{ field: 'bed' }, { field: 'crop', editable: true }],
  rowSelection: { mode: 'multiRow', enableClickSelection: true, checkboxes: false, headerCheckbox: false },
});
window.state = () => ({
  selected: grid.getSelectedRows().map(({ bed }) => bed),
  crop: rowData[1].crop,
  first: grid.getDisplayedRowAtIndex(0).data.bed,
});
