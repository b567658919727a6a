package office

import "strings"

var symbols = map[rune]string{
	'α': `\alpha`, 'β': `\beta`, 'γ': `\gamma`, 'δ': `\delta`, 'ϵ': `\epsilon`, 'ε': `\varepsilon`, 'ζ': `\zeta`,
	'η': `\eta`, 'θ': `\theta`, 'ϑ': `\vartheta`, 'ι': `\iota`, 'κ': `\kappa`, 'λ': `\lambda`, 'μ': `\mu`,
	'ν': `\nu`, 'ξ': `\xi`, 'π': `\pi`, 'ρ': `\rho`, 'σ': `\sigma`, 'ς': `\varsigma`, 'τ': `\tau`, 'υ': `\upsilon`,
	'ϕ': `\phi`, 'φ': `\varphi`, 'χ': `\chi`, 'ψ': `\psi`, 'ω': `\omega`, 'Γ': `\Gamma`, 'Δ': `\Delta`,
	'∆': `\Delta`, 'Θ': `\Theta`, 'Λ': `\Lambda`, 'Ξ': `\Xi`, 'Π': `\Pi`, 'Σ': `\Sigma`, 'Υ': `\Upsilon`,
	'Φ': `\Phi`, 'Ψ': `\Psi`, 'Ω': `\Omega`, '∑': `\sum`, '∏': `\prod`, '∐': `\coprod`, '∫': `\int`, '∬': `\iint`,
	'∭': `\iiint`, '∮': `\oint`, '⋃': `\bigcup`, '⋂': `\bigcap`, '⋁': `\bigvee`, '⋀': `\bigwedge`, '±': `\pm`,
	'∓': `\mp`, '×': `\times`, '÷': `\div`, '⋅': `\cdot`, '·': `\cdot`, '∙': `\cdot`, '∘': `\circ`, '⊕': `\oplus`,
	'⊗': `\otimes`, '≤': `\leq`, '≥': `\geq`, '≠': `\neq`, '≈': `\approx`, '≡': `\equiv`, '∼': `\sim`,
	'≃': `\simeq`, '≅': `\cong`, '∝': `\propto`, '≪': `\ll`, '≫': `\gg`, '∈': `\in`, '∉': `\notin`, '∋': `\ni`,
	'⊂': `\subset`, '⊃': `\supset`, '⊆': `\subseteq`, '⊇': `\supseteq`, '∪': `\cup`, '∩': `\cap`, '∅': `\emptyset`,
	'∀': `\forall`, '∃': `\exists`, '¬': `\neg`, '∧': `\land`, '∨': `\lor`, '→': `\to`, '←': `\leftarrow`,
	'↔': `\leftrightarrow`, '⇒': `\Rightarrow`, '⇐': `\Leftarrow`, '⇔': `\Leftrightarrow`, '↦': `\mapsto`,
	'∞': `\infty`, '∂': `\partial`, '∇': `\nabla`, 'ℏ': `\hbar`, 'ℓ': `\ell`, '…': `\ldots`, '⋯': `\cdots`,
	'⋮': `\vdots`, '⋱': `\ddots`, '⊥': `\perp`, '∥': `\parallel`, '∠': `\angle`, '⟨': `\langle`, '⟩': `\rangle`,
	'⌊': `\lfloor`, '⌋': `\rfloor`, '⌈': `\lceil`, '⌉': `\rceil`, '‖': `\|`, '−': "-", '∗': "*", '′': "'",
	'{': `\{`, '}': `\}`, '$': `\$`, '%': `\%`, '#': `\#`, '&': `\&`, '_': `\_`, '\\': `\backslash`, '^': `\wedge`,
	'~': `\sim`,
}

var functionNames = map[string]bool{
	"arccos": true, "arcsin": true, "arctan": true, "arg": true, "cos": true, "cosh": true, "cot": true,
	"coth": true, "csc": true, "deg": true, "det": true, "dim": true, "exp": true, "gcd": true, "inf": true,
	"ker": true, "lg": true, "lim": true, "ln": true, "log": true, "max": true, "min": true, "sec": true,
	"sin": true, "sinh": true, "sup": true, "tan": true, "tanh": true,
}

var accents = map[string]string{
	"\u0300": `\grave`, "\u0301": `\acute`, "\u0303": `\tilde`, "\u0304": `\bar`, "\u0305": `\bar`, "\u0306": `\breve`,
	"\u0307": `\dot`, "\u0308": `\ddot`, "\u030c": `\check`, "\u20d7": `\vec`, "‾": `\bar`, "⏞": `\overbrace`,
	"→": `\overrightarrow`, "←": `\overleftarrow`,
}

var alphabets = map[string]string{"double-struck": `\mathbb`, "script": `\mathcal`, "fraktur": `\mathfrak`}

var textEscapes = strings.NewReplacer(
	`\`, `\textbackslash{}`, "{", `\{`, "}", `\}`, "$", `\$`, "%", `\%`, "#", `\#`, "&", `\&`, "_", `\_`,
)
