ENTRY(_text)
SECTIONS {
	. = 0xffffffff81000000;
	.text : { *(.text*) }
	.init.text : { *(.init.text) }
	.altinstr_aux : { *(.altinstr_aux) }
	.rodata : { *(.rodata*) __start___jump_table = .; *(__jump_table) __stop___jump_table = .; }
	__ex_table : { *(__ex_table) }
	.expect : { *(.expect) }
	.data : { *(.data) *(.bss) *(.writable.code) }
	.data..percpu (DEFINED(PER_CPU_START) ? PER_CPU_START : ALIGN(4096)) : { *(.data..percpu.first) *(.data..percpu) }
	/DISCARD/ : { *(.eh_frame) *(.note*) }
}
