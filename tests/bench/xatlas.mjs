// Run by Node: unwraps scan.obj into made.obj with xatlas's defaults, and prints the number of charts.

import {readFileSync, writeFileSync} from 'fs';
import * as watlas from 'watlas';

await watlas.Initialize();
const lines = readFileSync('scan.obj', 'utf8').split('\n').map(line => line.split(' '));
const numbersAfter = key => lines.filter(words => words[0] === key).flatMap(words => words.slice(1).map(parseFloat));
const positions = Float32Array.from(numbersAfter('v'));
const indices = Uint32Array.from(numbersAfter('f'), index => index - 1);

// The quickest of three, so that it is timed once it is compiled.
let seconds = Infinity, atlas;
for (let round = 0; round < 3; ++round) {
    const start = performance.now();
    atlas = new watlas.Atlas();
    atlas.addMesh({vertexPositionData: positions, vertexCount: positions.length / 3, vertexPositionStride: 12,
                   indexData: indices, indexCount: indices.length});
    atlas.generate({}, {});
    seconds = Math.min(seconds, (performance.now() - start) / 1000);
}
const mesh = atlas.getMesh(0);
mesh.getIndexArray(indices);
let text = '';
for (let index = 0; index < mesh.vertexCount; ++index) {
    const {xref, uv} = mesh.getVertex(index);
    text += `v ${positions.slice(3 * xref, 3 * xref + 3).join(' ')}\nvt ${uv[0] / atlas.width} ${uv[1] / atlas.width}\n`;
}
indices.forEach((index, corner) => text += `${corner % 3 ? '' : '\nf'} ${index + 1}/${index + 1}`);
writeFileSync('made.obj', text + '\n');
console.log(`${atlas.chartCount}\nseconds ${seconds}`);
