// Run by Node, with a function's name and a number of triangles: simplifies scan.obj into made.obj.

import {readFileSync, writeFileSync} from 'fs';
import {MeshoptSimplifier as simplifier} from 'meshoptimizer';

await simplifier.ready;
const lines = readFileSync('scan.obj', 'utf8').split('\n').map(line => line.split(' '));
const numbersAfter = key => lines.filter(words => words[0] === key).flatMap(words => words.slice(1).map(parseFloat));
const wanted = 3 * process.argv[3];

// The quickest of three, so that it is timed once it is compiled.
let seconds = Infinity, positions, indices;
for (let round = 0; round < 3; ++round) {
    positions = Float32Array.from(numbersAfter('v'));
    indices = Uint32Array.from(numbersAfter('f'), index => index - 1);
    const start = performance.now();
    indices = process.argv[2] === 'simplify'
        ? simplifier.simplify(indices, positions, 3, wanted, 1)[0]
        : indices.subarray(0, simplifier.simplifyWithUpdate(indices, positions, 3, new Float32Array(), 0, [], null, wanted, 1)[0]);
    seconds = Math.min(seconds, (performance.now() - start) / 1000);
}
const rows = (key, numbers) => Array.from({length: numbers.length / 3}, (_, row) => `${key} ${numbers.slice(3 * row, 3 * row + 3).join(' ')}\n`).join('');
writeFileSync('made.obj', rows('v', positions) + rows('f', indices.map(index => index + 1)));
console.log('seconds', seconds);
