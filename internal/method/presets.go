package method

// Tuned is a preset, with the values that it gives to a family's settings.
type Tuned[Values any] struct {
	Preset Preset
	Values Values
}

// Presets is a family's table of presets.
type Presets[Values any] []Tuned[Values]

// List returns the presets for Info.
func (p Presets[Values]) List() []Preset {
	list := make([]Preset, len(p))
	for i, tuned := range p {
		list[i] = tuned.Preset
	}
	return list
}

// Find returns the values of the named preset, or defaults for the name "".
func (p Presets[Values]) Find(name string, defaults Values) Values {
	for _, tuned := range p {
		if tuned.Preset.Name == name {
			return tuned.Values
		}
	}
	return defaults
}
