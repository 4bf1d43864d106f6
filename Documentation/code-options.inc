-M, --disassembler-style=<style>::
	Show instructions in this style of objdump's, such as `intel`. It needs objdump, and changes no type.
