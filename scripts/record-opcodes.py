#!/usr/bin/env python3
"""Fills in the expected values in src/amdgpu/opcodes/recorded/*.tsv, for the lines that have none.

    CC=clang PYTHONPATH=/path/to/tinygrad scripts/record-opcodes.py llc-22

llc only encodes each line. The values come from tinygrad's emulator, which executes the pseudocode of AMD's manuals.
The state that a line starts from is described in src/amdgpu/opcodes/recorded.test.ts.
"""
import ctypes
import pathlib
import re
import subprocess
import sys

from test.mockgpu.amd import emu

FOLDER = pathlib.Path(__file__).parent.parent / 'src/amdgpu/opcodes/recorded'
ARCHITECTURES = {'gfx950': 'cdna', 'gfx1100': 'rdna3', 'gfx1200': 'rdna4'}
SPECIAL = {'$vcc_lo': 106, '$exec_lo': 126, '$scc': 253}
EXEC, VCC, STRIDE = 0xffffffdf, 0x5a3cc3a5, 64


def encode(llc, gpu, mir):
    body = ''.join(f'    {line}\n' for line in [*mir.split('; '), 'S_ENDPGM 0'])
    command = [llc, '-mtriple=amdgcn', f'-mcpu={gpu}', '-x=mir', '-start-after=branch-relaxation', '-show-mc-encoding']
    text = f'---\nname: f\nbody: |\n  bb.0:\n{body}...\n'
    assembly = subprocess.run(command, input=text, text=True, stdout=subprocess.PIPE, check=True).stdout
    return bytes(int(byte, 16) for line in re.findall(r'encoding: \[(.*)\]', assembly) for byte in line.split(','))


def execute(wave, program, architecture):
    lds, scratch = (ctypes.create_string_buffer(1 << 16) for _ in range(2))
    buffers = [wave.sgpr_buf._buf.va_addr, wave.vgpr_buf._buf.va_addr, 0, ctypes.addressof(lds), ctypes.addressof(scratch),
               wave.accvgpr_buf._buf.va_addr]
    wave.pc = ctypes.addressof(program)
    while wave.pc != emu.ENDPGM_PC:
        (compiled, runtime), _ = emu._decode_at(wave.pc, architecture)
        runtime.fxn(*[ctypes.c_uint64(buffers[index]) for index in compiled.arg.globals])


def run(gpu, code, rows, scalar_row):
    architecture = ARCHITECTURES[gpu]
    program = ctypes.create_string_buffer(code + bytes(16))
    memory = ctypes.create_string_buffer(1 << 16)
    base = ctypes.addressof(memory) + 4096
    wave = emu.WaveState(32, emu._wave_size(architecture))
    scalars = [*rows[scalar_row], base, base >> 32]
    for register, value in [*enumerate(scalars), (106, VCC), (126, EXEC), (253, scalar_row & 1), (emu.SCRATCH_STRIDE_IDX, 256)]:
        wave._write_sgpr(register, value)
    for lane, row in enumerate(rows):
        address = base + STRIDE * lane
        for register, value in enumerate([*row, STRIDE * lane, 8, address, address >> 32]):
            wave._write_vgpr(register, lane, value)
    execute(wave, program, architecture)
    return wave


def read(wave, register):
    if register.startswith('$vgpr'):
        return [wave._read_vgpr(int(register[5:]), lane) for lane in range(32)]
    return [wave._read_sgpr(SPECIAL[register] if register in SPECIAL else int(register[5:]))]


def record(llc, inputs, gpu, kind, outputs, mir):
    code = encode(llc, gpu, mir)
    waves = [run(gpu, code, inputs[kind], row) for row in range(1 if '$vgpr' in mir else 32)]
    return ' '.join(f'{value:x}' for wave in waves for output in outputs.split() for value in read(wave, output.split(':')[0]))


def read_inputs():
    inputs = {}
    for line in (FOLDER / 'inputs.txt').read_text().splitlines():
        kind, *values = line.split()
        inputs.setdefault(kind, []).append([int(value, 16) for value in values])
    return inputs


if __name__ == '__main__':
    for path in FOLDER.glob('*.tsv'):
        lines = [line.split('\t') for line in path.read_text().splitlines()]
        filled = [line if len(line) > 4 else [*line, record(sys.argv[1], read_inputs(), *line)] for line in lines]
        path.write_text(''.join('\t'.join(line) + '\n' for line in filled))
