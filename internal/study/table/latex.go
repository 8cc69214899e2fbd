package table

import (
	"fmt"
	"strings"
)

// latexEscaper also braces * and [, which \\ would take as its own at the start of a row.
var latexEscaper = strings.NewReplacer(append(greekAsMath(),
	`\`, `\textbackslash{}`, `~`, `\textasciitilde{}`, `^`, `\textasciicircum{}`,
	`<`, `\textless{}`, `>`, `\textgreater{}`, `|`, `\textbar{}`, `±`, `$\pm$`,
	`&`, `\&`, `%`, `\%`, `$`, `\$`, `#`, `\#`, `_`, `\_`, `{`, `\{`, `}`, `\}`,
	`*`, `{*}`, `[`, `{[}`, `--`, `-{}-{}`,
)...)

// greekAsMath pairs each letter with its command. Variants are often named after a
// paper's symbols, and pdfLaTeX stops at them in text.
func greekAsMath() (pairs []string) {
	commands := strings.Fields(`alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu mu nu xi pi rho
		sigma tau upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega`)
	for i, letter := range []rune("αβγδεζηθικλμ\u00b5νξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ") { // Keyboards type μ as the micro sign.
		pairs = append(pairs, string(letter), `$\`+commands[i]+`$`)
	}
	return pairs
}

// latex needs no package.
func (s sheet) latex() string {
	var text strings.Builder
	text.WriteString(`\begin{tabular}{`)
	for _, number := range s.numbers {
		if number {
			text.WriteByte('r')
		} else {
			text.WriteByte('l')
		}
	}
	text.WriteString("}\n")
	for i, line := range s.padded(markup{latexEscaper.Replace, map[mark]string{best: `\textbf{%s}`, second: `\underline{%s}`}}) {
		if s.lines[i].ruled {
			text.WriteString("\\hline\n")
		}
		fmt.Fprintf(&text, "%s \\\\\n", strings.Join(line, " & "))
	}
	text.WriteString("\\hline\n\\end{tabular}\n")
	return text.String()
}
