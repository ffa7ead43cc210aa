import 'jquery-ui-dist/jquery-ui.css';
import $ from 'jquery';

// It looks for jQuery on the window as it loads.
window.jQuery = $;
require('jquery-ui-dist/jquery-ui.js');

$('#widget').html(`<div id=day></div><div id=price style="width:400px;margin:20px"></div>
  <ul id=trees><li>Ash<li>Birch<li>Cedar</ul><ol id=picks><li>One<li>Two<li>Three</ol>
  <div id=note style="width:80px">Note</div><div id=bin style="margin-left:300px;width:120px;height:80px">Bin</div>`);
$('#day').datepicker({ defaultDate: new Date(2031, 4, 1), dateFormat: 'yy-mm-dd' });
$('#price').slider({ step: 5 });
$('#trees').sortable();
$('#picks').selectable();
$('#note').draggable();
let binned;
$('#bin').droppable({
  drop: (_event, { draggable }) => {
    binned = draggable.text();
  },
});

const textsOf = (selector) =>
  $(selector)
    .get()
    .map((each) => each.textContent.trim());
window.state = () => ({
  day: $('#day').val(),
  price: $('#price').slider('value'),
  trees: textsOf('#trees li'),
  picks: textsOf('.ui-selected'),
  binned,
});
