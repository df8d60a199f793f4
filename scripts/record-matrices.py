#!/usr/bin/env python3
"""Writes src/amdgpu/opcodes/recorded/matrices.txt, which matrix.test.ts reads.

    CC=clang PYTHONPATH=/path/to/tinygrad:/path/to/amd_matrix_instruction_calculator scripts/record-matrices.py llc-22

A line has a GPU, a wave size, the reference, an instruction, how its three matrices are filled, and a digest of the result.
With `calculator`, AMD's calculator says where each element lies and the product is worked out here. With `tinygrad`, that
emulator runs the instruction. The elements are small integers, so that every order of summing is exact.
"""
import ctypes
import hashlib
import importlib
import re
import struct
import sys

import matrix_calculator as calculator
from test.mockgpu.amd import emu

opcodes = importlib.import_module('record-opcodes')
NUMBERS = [0, 1, 2, 3, -1, -2, -3]
FIRST_REGISTERS = {'a': 0, 'b': 8, 'c': 16, 'd': 48}


def packed(code):
    return [int.from_bytes(struct.pack(code, number), 'little') for number in NUMBERS]


def byte_floats(one, two, three):
    return [0, one, two, three, 0x80 | one, 0x80 | two, 0x80 | three]


# The width of each type, and the bits of the numbers.
TYPES = {
    'F16': (16, packed('<e')), 'BF16': (16, [bits >> 16 for bits in packed('<f')]), 'F32': (32, packed('<f')),
    'XF32': (32, packed('<f')), 'F64': (64, packed('<d')), 'I32': (32, packed('<i')), 'I8': (8, packed('b')),
    'IU8': (8, packed('b')), 'IU4': (4, [number & 15 for number in NUMBERS]),
    'FP8': (8, byte_floats(0x38, 0x40, 0x44)), 'BF8': (8, byte_floats(0x3c, 0x40, 0x42)),
}
CDNA3_TYPES = {**TYPES, 'FP8': (8, byte_floats(0x40, 0x48, 0x4c)), 'BF8': (8, byte_floats(0x40, 0x44, 0x46))}


class Case:
    """`name` is the instruction as AMD spells it. `controls` are cbsz, abid and blgp."""

    def __init__(self, gpu, lanes, name, controls=(0, 0, 0), high=False):
        self.gpu, self.lanes, self.name, self.controls, self.high = gpu, lanes, name, controls, high
        self.unit, result, size, depth, blocks, factors = re.fullmatch(r'v_(\w+?)_(\w+?)_(\d+)x\d+x(\d+)_(?:(\d+)b_)?(.*)', name).groups()
        self.size, self.depth, self.blocks = int(size), int(depth), int(blocks or 1)
        self.result, self.factors = result.upper(), factors.upper()
        names = self.factors.replace('F8F6F4', 'FP8_BF8').split('_')
        types = CDNA3_TYPES if gpu == 'gfx942' else TYPES
        self.types = {'a': types[names[0]], 'b': types[names[-1]], 'c': types[self.result], 'd': types[self.result]}
        self.period = 16 if gpu == 'gfx1100' else lanes

    def dwords(self, matrix):
        width = self.types[matrix][0]
        if matrix in 'ab':
            return max(self.size * self.depth * self.blocks * width // self.period // 32, 1)
        return self.size ** 2 * self.blocks * (32 if self.gpu == 'gfx1100' else width) // self.lanes // 32

    def pick(self, matrix, lane, element):
        """Which of the numbers an element is. The test has the same formula."""
        lane %= self.period if matrix in 'ab' else self.lanes
        return (lane * lane * 5 + lane * 3 + element * (lane + 7) + 'abc'.index(matrix) * 11) % 61 % len(NUMBERS)

    def mir(self):
        a, b, c, d = ('$' + '_'.join(f'vgpr{first + at}' for at in range(self.dwords(matrix))) for matrix, first in FIRST_REGISTERS.items())
        shape = f'{self.result}_{self.size}X{self.size}X{self.depth}'
        if self.unit == 'mfma':
            factors = self.factors + ('_1K' if self.factors == 'BF16' and self.gpu == 'gfx942' else '')
            joint = '_' if '_' in self.factors or self.gpu == 'gfx950' else ''
            controls = ', '.join(map(str, self.controls))
            if factors == 'F8F6F4':
                factors, controls = 'F8F6F4_f8_f8', '0, 1'
            return f'{d} = V_MFMA_{shape}{joint}{factors}_vgprcd_e64 {a}, {b}, {c}, {controls}, implicit $mode, implicit $exec'
        is_gfx11 = self.gpu == 'gfx1100'
        suffix = f'threeaddr_w{self.lanes}' if is_gfx11 else f'w{self.lanes}_threeaddr'
        if self.result == 'I32':
            operands = f'9, {a}, 9, {b}, 8, {c}, 0, 0, 0' if is_gfx11 else f'9, {a}, 9, {b}, {c}, 0, 0'
        elif '_' in self.factors:
            operands = f'{a}, {b}, 8, {c}, 0, 0'
        else:
            operands = f'8, {a}, 8, {b}, {12 if self.high else 8}, {c}, 0, 0' + (', 0, 0' if is_gfx11 and self.result != 'F32' else '')
        return f'{d} = V_WMMA_{shape}_{self.factors}_{suffix} {operands}, implicit $exec'

    def written(self):
        """The numbers of the elements of a lane's result that the instruction writes."""
        width = self.types['d'][0]
        elements = range(self.dwords('d') * 32 // width)
        return elements[int(self.high)::2] if self.gpu == 'gfx1100' and width == 16 else elements

    def by_calculator(self):
        architecture, kind = {'gfx942': ('cdna3', calculator.InstCalcGfx9), 'gfx1100': ('rdna3', calculator.InstCalcGfx11),
                              'gfx1200': ('rdna4', calculator.InstCalcGfx12)}[self.gpu]
        layout = kind(self.name, calculator.dict_insts[architecture][self.name], self.lanes)
        cbsz, abid, blgp = self.controls

        def place(matrix, i, j, k, block):
            controls = {'a': (cbsz, abid, 0), 'b': (0, 0, blgp)}.get(matrix, (0, 0, 0))
            _, register, lanes = layout._get_reg_lanes(matrix, i, j, k, block, *controls, 4 * self.high)
            dword, low = re.fullmatch(r'v(?:\[\d+:)?(\d+)\]?(?:\.\[\d+:(\d+)\])?', register).groups()
            return lanes[0], (32 * int(dword) + int(low or 0)) // self.types[matrix][0]

        def number(matrix, *where):
            return NUMBERS[self.pick(matrix, *place(matrix, *where))]

        code = {'F16': '<e', 'BF16': '<f', 'F32': '<f', 'F64': '<d', 'I32': '<i'}[self.result]
        results = {}
        for block in range(self.blocks):
            for i in range(self.size):
                for j in range(self.size):
                    products = (number('a', i, j, k, block) * number('b', i, j, k, block) for k in range(self.depth))
                    bits = int.from_bytes(struct.pack(code, number('c', i, j, 0, block) + sum(products)), 'little')
                    results[place('d', i, j, 0, block)] = bits >> 16 if self.result == 'BF16' else bits
        return lambda lane, element: results[lane, element]

    def by_tinygrad(self):
        architecture = opcodes.ARCHITECTURES[self.gpu]
        program = ctypes.create_string_buffer(opcodes.encode(sys.argv[1], self.gpu, self.mir()) + bytes(16))
        wave = emu.WaveState(self.lanes, self.lanes)
        for matrix in 'abc':
            width, patterns = self.types[matrix]
            for lane in range(self.lanes):
                bits = sum(patterns[self.pick(matrix, lane, at)] << width * at for at in range(self.dwords(matrix) * 32 // width))
                for dword in range(self.dwords(matrix)):
                    wave._write_vgpr(FIRST_REGISTERS[matrix] + dword, lane, bits >> 32 * dword & 0xffffffff)
        opcodes.execute(wave, program, architecture)
        width = self.types['d'][0]
        return lambda lane, at: wave._read_vgpr(FIRST_REGISTERS['d'] + at * width // 32, lane) >> at * width % 32 & 2 ** width - 1

    def line(self, reference):
        result = self.by_calculator() if reference == 'calculator' else self.by_tinygrad()
        written = self.written()
        text = ' '.join(f'{result(lane, element):x}' for lane in range(self.lanes) for element in written)
        fills = [f'{self.types[matrix][0]}:' + ','.join(f'{bits:x}' for bits in self.types[matrix][1]) for matrix in 'abc']
        fields = [self.gpu, self.lanes, reference, self.mir(), ' '.join(fills), f'{written.start} {written.step}']
        return '\t'.join(map(str, [*fields, hashlib.sha256(text.encode()).hexdigest()[:16]])) + '\n'


def cases():
    dense = lambda architecture: [name for name, row in calculator.dict_insts[architecture].items() if not row['sparse']]
    for name in dense('cdna3'):
        yield Case('gfx942', 64, name), 'calculator'
    for controls in [(2, 1, 1), (1, 0, 2), (4, 9, 3), (0, 0, 4), (0, 0, 5), (0, 0, 6), (0, 0, 7)]:
        yield Case('gfx942', 64, 'v_mfma_f32_4x4x4_16b_f16', controls), 'calculator'
    for gpu, architecture in [('gfx1100', 'rdna3'), ('gfx1200', 'rdna4')]:
        for name in dense(architecture):
            yield from ((Case(gpu, lanes, name), 'calculator') for lanes in (32, 64))
        yield from ((Case(gpu, 32, f'v_wmma_{name}'), 'tinygrad') for name in ['f32_16x16x16_f16', 'f32_16x16x16_bf16', 'f16_16x16x16_f16'])
    yield Case('gfx1100', 32, 'v_wmma_f16_16x16x16_f16', high=True), 'calculator'
    yield Case('gfx1100', 32, 'v_wmma_i32_16x16x16_iu8'), 'tinygrad'
    # The calculator lacks gfx950. The emulator lacks integers, and orders the rows of a 32x32 result otherwise than AMD does.
    for name in ['f32_16x16x32_f16', 'f32_16x16x32_bf16', 'f32_16x16x128_f8f6f4']:
        yield Case('gfx950', 64, f'v_mfma_{name}'), 'tinygrad'


if __name__ == '__main__':
    (opcodes.FOLDER / 'matrices.txt').write_text(''.join(case.line(reference) for case, reference in cases()))
