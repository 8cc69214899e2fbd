package dataset

import (
	"cmp"
	"strings"
	"testing"

	"github.com/facetclust/facet/internal/layout"
)

// tabbed writes a table with tabs, given with bars.
func tabbed(table string) string { return "a.txt: " + strings.ReplaceAll(table, " | ", "\t") }

// TestProducers has a table for each row of producers.toml, in the same order.
func TestProducers(t *testing.T) {
	const (
		read    = "ids[s1 s2] a(g,h)[10 30][20 40]"
		counted = "ids[s1 s2] a(1,2)[10 30][20 40]"
		merge   = "it holds one sample; merge"
	)
	tables := []struct {
		table string
		want  outcome
	}{
		{"Protein IDs | Majority protein IDs | Score | Intensity | Intensity s1 | Intensity s2 | LFQ intensity s1 | LFQ intensity s2 | Reverse | id / " +
			"g;x | g | 3.5 | 3 | 1 | 2 | 10 | 20 |  | 0 / h | h | 4.5 | 7 | 3 | 4 | 30 | 0 |  | 1 / z | z | 1 | 2 | 1 | 1 | 5 | 5 | + | 2",
			outcome{data: "ids[s1 s2] a(g,h)[10 30][20 30]", warning: "1 NA cell"}},
		{"g | h | Name / #!{Type}E | E | T / #!{C:Group}A | B |  / 10 | 30 | s1 / 20 | 40 | s2", outcome{data: read}},
		{"Run | Protein.Group | Precursor.Id | PG.MaxLFQ / s1 | g | AK2 | 10 / s2 | g | AK2 | 20", outcome{err: "give report.pg_matrix.tsv"}},
		{`Protein.Group | First.Protein.Description | Proteotypic | Precursor.Charge | Precursor.Id | D:\x\s1.raw | D:\x\s2.raw / P1 | p | 1 | 2 | g | 10 | 20 / P1 | p | 1 | 3 | h | 30 | 40`, outcome{data: read}},
		{"Protein.Group | Genes | First.Protein.Description | N.Sequences | N.Proteotypic.Sequences | /x/s1.d | /x/s2.d / g | G | p | 3 | 2 | 10 | 20 / h | H | q | 5 | 1 | 30 | 40", outcome{data: read}},
		{"Protein | Protein ID | Entry Name | Protein Length | Combined Spectral Count | s1 Spectral Count | s1 Intensity | s2 Intensity | s1 MaxLFQ Intensity | s2 MaxLFQ Intensity / " +
			"sp1 | g | G | 99 | 4 | 2 | 1 | 2 | 10 | 20 / sp2 | h | H | 50 | 3 | 1 | 3 | 4 | 30 | 40 / contam_sp3 | k | K | 70 | 9 | 5 | 5 | 5 | 5 | 5", outcome{data: read}},
		{"Index | NumberPSM | ProteinID | MaxPepProb | ReferenceIntensity | s1 | s2 / g | 4 | P1 | 1 | 15.5 | 10 | 20 / h | 2 | P2 | 0.99 | 35.5 | 30 | 40", outcome{data: read}},
		{"R.Condition | R.FileName | PG.ProteinGroups | PG.Quantity | EG.PrecursorId / A | s1 | g | 10 | u / A | s1 | g | 10 | v / A | s1 | h | 30 | w / B | s2 | g | 20 | u / B | s2 | h | 40 | w", outcome{data: read}},
		{"PG.ProteinGroups | PG.Genes | [1] s1.raw.PG.NrOfPrecursorsIdentified | [1] s1.raw.PG.Quantity | [2] s2.raw.PG.Quantity / g | G | 2 | 10 | 20 / h | H | 1 | 30 | Filtered",
			outcome{data: "ids[s1 s2] a(g,h)[10 30][20 30]", warning: "1 NA cell"}},
		{"Master | Accession | # PSMs | MW [kDa] | Abundance: F1: Sample | Abundance: F2: Sample | Abundances (Normalized): F1: Sample | Abundances (Normalized): F2: Sample / " +
			"yes | g | 4 | 50.5 | 1 | 2 | 10 | 20 / yes | h | 6 | 20.5 | 3 | 4 | 30 | 40", outcome{data: "ids[F1: Sample F2: Sample] a(g,h)[10 30][20 40]"}},
		{"SampleID | SampleType | OlinkID | Assay | AssayType | Block | Count | NPX / s1 | SAMPLE | g | G | assay | 1 | 7 | 10 / s1 | SAMPLE | h | G | assay | 2 | 7 | 30 / s1 | SAMPLE | x | X | ext_ctrl | 1 | 7 | 0 / " +
			"s2 | SAMPLE | g | G | assay | 1 | 7 | 20 / s2 | SAMPLE | h | G | assay | 2 | 7 | 40 / n | NEGATIVE_CONTROL | g | G | assay | 1 | 0 | 1", outcome{data: read}},
		{"SampleID | Index | OlinkID | Assay | LOD | NPX / s1 | 1 | O1 | g | 0.5 | 10 / s1 | 1 | O2 | h | 0.5 | 30 / s2 | 2 | O1 | g | 0.5 | 20 / s2 | 2 | O2 | h | 0.5 | 40 / CONTROL_SAMPLE_AS 1 | 3 | O1 | g | 0.5 | 1", outcome{data: read}},
		{"SampleId | SampleType | SlideId | seq.1.2 / s1 | Sample | 0.9 | 10 / 170 | Calibrator | 1 | 5 / s2 | Sample | 1.1 | 20", outcome{data: "ids[s1 s2] a(seq.1.2)[10][20]"}},

		{`!Series_title | "Two, with a comma" /  / !Sample_characteristics_ch1 | "class: A" | "age: 7" / !Sample_characteristics_ch1 | "age: 9" | "class: B" / !series_matrix_table_begin / ` +
			`"ID_REF" | "s1" | "s2" / 1 | 10 | 20 / 2 | 30 | 40 / !series_matrix_table_end`, outcome{data: counted + " labels[A B]"}},
		{"#version 2.4 / Hugo_Symbol | Start_Position | Variant_Classification | Tumor_Sample_Barcode / g | 5 | Missense_Mutation | s1 / g | 9 | Splice_Site | s1 / h | 7 | Nonsense_Mutation | s2 / " +
			"g | 3 | Silent | s2 / h | 2 | 3'UTR | s3", outcome{data: "ids[s1 s2 s3] a(g,h)[1 0][0 1][0 0]"}},
		{"sample | chr | start | alt | gene | effect | DNA_VAF / s1 | 1 | 5 | A | g | Missense_Mutation | 0.4 / s2 | 2 | 7 | T | h | stop_gained | 0.2 / s2 | 1 | 3 | C | g | Silent | 0.1",
			outcome{data: "ids[s1 s2] a(g,h)[1 0][0 1]"}},
		{"Composite.Element.REF | s1 | s2 / g | 10 | 20 / h | 30 | 40", outcome{data: read}},
		{"ENTITY_STABLE_ID | NAME | DESCRIPTION | s1 | s2 / g | G | one | 10 | 20 / h | H | two | 30 | 40", outcome{data: read}},
		{"#Patient | Age | Load / #STRING | NUMBER | NUMBER / #1 | 1 | 1 / PATIENT_ID | g | h / s1 | 10 | 30 / s2 | 20 | [Not Available]", outcome{data: "ids[s1 s2] a(g,h)[10 30][20 30]", warning: "1 NA cell"}},
		{"Gene Symbol | Locus ID | Cytoband | s1 | s2 / g | 116983 | 1p36.33 | 10 | 20 / h | -1 | 1p36.32 | 30 | 40", outcome{data: read}},
		{"Unique Name | Descriptor | Wide Peak Limits | q values | Amplitude Threshold | s1 | s2 / g | 1q22 | chr1:1-9 | 0.01 | 0: t<0.1 | 10 | 20 / h | 2p1 | chr2:1-9 | 0.02 | 0: t<0.1 | 30 | 40 / " +
			"g - CN values | 1q22 | chr1:1-9 | 0.01 | Actual Copy Change Given | 0.5 | 1.5", outcome{data: read}},
		{"[Header] / GSGX Version | 1.9.0 / Index | TargetID | s1.AVG_Beta | s1.Intensity | s2.AVG_Beta | s2.Intensity / 1 | g | 10 | 5 | 20 | 6 / 2 | h | 30 | 7 | 40 | 8", outcome{data: read}},
		{"CodeClass | Name | Accession | s1 | s2 / Endogenous | g | NM_1 | 10 | 20 / Housekeeping | h | NM_2 | 30 | 40 / Positive | POS_A(128) | ERCC_1 | 900 | 800 / Negative | NEG_A | ERCC_2 | 1 | 2", outcome{data: read}},
		{"Mixture | g | h | P-value | Correlation | RMSE / s1 | 10 | 30 | 0 | 0.5 | 0.9 / s2 | 20 | 40 | 0.1 | 0.4 | 1.1", outcome{data: read}},
		{" | baseMean | log2FoldChange | lfcSE | stat | pvalue | padj / 7157 | 15.5 | 1 | 0.5 | 2 | 0.05 | 0.1", outcome{err: "a test for each gene"}},
		{" | logFC | logCPM | PValue | FDR | s1 | s2 / g | 1 | 3.5 | 0.05 | 0.1 | 10 | 20 / h | 0.4 | 5.5 | 0.5 | 0.5 | 30 | 40", outcome{data: read}},
		{"miRNA_ID | read_count | reads_per_million_miRNA_mapped | cross-mapped / g | 10 | 1.5 | N", outcome{err: merge}},
		{"# gene-model: GENCODE v36 / gene_id | gene_name | unstranded | stranded_first / N_unmapped |  | 5 | 5 / g | G | 10 | 4", outcome{err: merge}},
		{"N_unmapped | 5 | 5 | 5 / N_noFeature | 6 | 7 | 8 / g | 10 | 4 | 6 / h | 30 | 20 | 10", outcome{err: merge}},
		{" | s1 | s2 / g | 10 | 20 / h | 30 | 40 / __no_feature | 900 | 800 / __ambiguous | 7 | 9", outcome{data: read}},
		{"Name | Length | EffectiveLength | TPM | NumReads / g | 900 | 750.5 | 1.5 | 10", outcome{err: merge}},
		{"target_id | length | eff_length | est_counts | tpm / g | 900 | 750.5 | 10 | 1.5", outcome{err: merge}},
		{"gene_id | transcript_id(s) | length | effective_length | expected_count | TPM | FPKM / g | t | 900 | 750.5 | 10 | 1.5 | 2.5", outcome{err: merge}},
		{"ID | chrom | loc.start | loc.end | num.mark | seg.mean / s1 | 1 | 100 | 900 | 5 | 0.25", outcome{err: "its own segments"}},
		{"FID IID PAT MAT SEX PHENOTYPE g h / f1 s1 0 0 1 -9 10 30 / f2 s2 0 0 2 -9 20 40", outcome{data: read}},
		{"CHR | SNP | (C)M | POS | COUNTED | ALT | s1 | s2 / 1 | g | 0 | 500 | A | G | 10 | 20 / 2 | h | 0 | 900 | C | T | 30 | 40", outcome{data: read}},
		{"#FID | IID | PC1 / 7 | s1 | 10 / 7 | s2 | 20", outcome{data: "ids[s1 s2] a(PC1)[10][20]"}},
		{"7 | 501 | 0.5 / 8 | 502 | 1.5", outcome{data: "ids[501 502] a[0.5][1.5]"}},

		{"# Constructed from biom file / #OTU ID | s1 | s2 | taxonomy / 1 | 10.0 | 20.0 | k__A; p__B / 2 | 30.0 | 40.0 | k__A; p__C", outcome{data: counted}},
		{"sample-id | g | h / #q2:types | numeric | numeric / s1 | 10 | 30 / # a remark / s2 | 20 | 40", outcome{data: read}},
		{"index,d__Bacteria;p__g,Unassigned;__,year / s1,10,30,2008 / s2,20,40,2009", outcome{data: "ids[s1 s2] a(d__Bacteria;p__g,Unassigned;__)[10 30][20 40]"}},
		{"label | Group | numOtus | g | h / 0.03 | s1 | 2 | 10 | 30 / 0.03 | s2 | 2 | 20 | 40", outcome{data: read}},
		{"#mpa_v30 / #SampleID | Metaphlan_Analysis / #clade_name | NCBI_tax_id | relative_abundance / k__Bacteria | 2 | 100.0 / k__Archaea | 2157 | 0.0", outcome{err: merge}},
		{"#mpa_v30 / clade_name | NCBI_tax_id | s1 | s2 / k__B | 2 | 40 | 60 / k__B|s__g | 3 | 10 | 20 / k__B|s__g|t__1 | 4 | 10 | 20 / k__B|s__h | 5 | 30 | 40",
			outcome{data: "ids[s1 s2] a(k__B|s__g,k__B|s__h)[10 30][20 40]"}},
		{"ID | s1 | s2 / k__Bacteria | 40 | 60 / k__Bacteria|s__g | 10 | 20 / k__Bacteria|s__h | 30 | 40", outcome{data: "ids[s1 s2] a(k__Bacteria|s__g,k__Bacteria|s__h)[10 30][20 40]"}},
		{"#Classification | s1 | s2 / d__B | 10 | 20 / d__B|s__g | 10 | 20", outcome{data: "ids[s1 s2] a(d__B|s__g)[10][20]"}},
		{"# Gene Family | s1_Abundance-RPKs | s2_Abundance-RPKs / UNMAPPED | 900 | 800 / g | 10 | 20 / g|g__A.s__B | 10 | 20 / h | 30 | 40", outcome{data: read}},
		{"# Pathway | s1_Abundance | s2_Abundance / UNINTEGRATED | 900 | 800 / g | 10 | 20 / h | 30 | 40 / h|unclassified | 3 | 4", outcome{data: read}},
		{"10.00 | 10 | 10 | U | 0 | unclassified / 90.00 | 90 | 5 | R | 1 | root / 85.00 | 85 | 85 | D | 2 |   Bacteria", outcome{err: "it holds one sample; run Bracken"}},
		{"name | taxonomy_id | taxonomy_lvl | kraken_assigned_reads | new_est_reads / g | 5 | S | 9 | 10", outcome{err: merge}},
		{"name | taxonomy_id | taxonomy_lvl | s1.bracken_num | s1.bracken_frac | s2.bracken_num | s2.bracken_frac / g | 5 | S | 10 | 0.25 | 20 | 0.33 / h | 6 | S | 30 | 0.75 | 40 | 0.67", outcome{data: read}},

		{"row ID,row m/z,row retention time,correlation group ID,s1.mzML Peak area,s2.mzML Peak area, / 1,100.5,2.5,,10,20, / 2,200.5,3.5,4,30,40,", outcome{data: counted}},
		{"id,area,rt,mz,mz_range:min,intensity_range:min,datafile:s1.mzML:rt,datafile:s1.mzML:area,datafile:s2.mzML:area / 1,20,2.5,100.5,100.4,1,2.5,10,20 / 2,40,3.5,200.5,200.4,1,3.5,30,40", outcome{data: counted}},
		{" |  |  | Class | A | B | NA | NA /  |  |  | Batch ID | 1 | 1 | Average | Stdev / Alignment ID | Average Mz | Metabolite name | MS/MS spectrum | s1 | s2 | A | A / " +
			"1 | 100.5 | Unknown | 50.1:7 | 10 | 20 | 10 | 0 / 2 | 200.5 | Unknown | null | 30 | 40 | 30 | 0", outcome{data: counted + " labels[A B]"}},
		{",mzmed,mzmin,mzmax,rtmed,rtmin,rtmax,npeaks,ms_level,s1,s2 / g,100.5,100.4,100.6,25,24,26,2,1,10,20 / h,200.5,200.4,200.6,35,34,36,2,1,30,40", outcome{data: read}},
		{"Name | Calc. MW | RT [min] | Area (Max.) | Area: s1.raw (F1) | Area: s2.raw (F12) | Group Area: A / g | 100.5 | 2.5 | 20 | 10 | 20 | 15 / h | 200.5 | 3.5 | 40 | 30 | 40 | 35", outcome{data: read}},
		{",,,Normalised abundance,,Raw abundance, / ,,,A,B,A,B / Compound,m/z,Retention time (min),s1,s2,s1,s2 / g,100.5,2.5,10,20,1,2 / h,200.5,3.5,30,40,3,4", outcome{data: read}},
		{"label,metaGroupId,groupId,medMz,compound,parent,s1,s2 / ,0,1,100.5,g,100.5,10,20 / ,0,2,200.5,h,200.5,30,40", outcome{data: counted}},
		{" |  |  |  | RUN DAY | 1 | 2 / PATHWAY SORTORDER | BIOCHEMICAL | SUPER PATHWAY | MASS | Group HMDB | s1 | s2 / 398 | g | Lipid | 100.5 | HMDB1 | 10 | 20 / 7 | h | Energy | 200.5 |  | 30 | 40", outcome{data: read}},
		{"database_identifier | metabolite_identification | mass_to_charge | taxid | smallmolecule_abundance_std_error_sub | s1 | s2 / CHEBI:1 | g | 100.5 | 9606 |  | 10 | 20 / CHEBI:2 | h | 200.5 | 9606 |  | 30 | 40", outcome{data: read}},
	}
	producers := layout.Producers()
	if len(tables) != len(producers) {
		t.Fatalf("%d tables for %d producers", len(tables), len(producers))
	}
	for i, c := range tables {
		t.Run(producers[i].Producer, func(t *testing.T) {
			d, err := loadTwice(t, writeFiles(t, strings.Replace(tabbed(c.table), ".txt", cmp.Or(producers[i].Extension, ".txt"), 1)), Options{})
			c.want.check(t, d, err, render)
			first := 0
			if producers[i].Headless {
				// The decision that line 1 is data comes before it.
				first = 1
			}
			if err == nil && !strings.Contains(d.Decisions[first], "read as "+producers[i].Producer) {
				t.Errorf("the decisions %q do not start with the producer", d.Decisions)
			}
		})
	}
}

func TestOptionsOverrideAProducer(t *testing.T) {
	const rewritten = "a.csv: Protein.IDs,Majority.protein.IDs,iBAQ.s1,iBAQ.s2,LFQ.intensity.s1,LFQ.intensity.s2,Potential.contaminant / g,g,1,2,10,20, / h,h,3,4,30,40, / k,k,5,5,5,5,+"
	runTableCases(t, []tableCase{
		{"a rule that would leave no row", files(tabbed("# Pathway | s1 | s2 / g|A | 10 | 20 / g|B | 30 | 40")), Options{}, outcome{data: "ids[s1 s2] a(g|A,g|B)[10 30][20 40]"}},
		{"headers for R", files(tabbed("Accession | Number of PSMs | Abundance Ratio A B | Abundance F1 | Abundance F2 / g | 4 | 0.5 | 10 | 20")), Options{}, outcome{data: "ids[F1 F2] a(g)[10][20]"}},
		{"p-values beside each sample", files(tabbed("ID_REF | p | Detection Pval | q | Detection Pval / g | 10 | 0 | 20 | 0.1")), Options{}, outcome{data: "ids[p q] a(g)[10][20]"}},
		{"two signals of each sample", files(tabbed("ID_REF | p Methylated | p Unmethylated / g | 10 | 20")), Options{}, outcome{err: "--keep PATTERN"}},
		{"groups for names", files("a.csv: BIOCHEMICAL,SUPER PATHWAY,WT,WT / g,Lipid,10,20"), Options{}, outcome{err: "to go by their order, use --id-column none"}},
		{"names that R has rewritten", files(rewritten), Options{}, outcome{data: "ids[s1 s2] a(g,h)[10 30][20 40]"}},
		{"lists in the cells", files(tabbed("Protein IDs | Majority protein IDs | LFQ intensity s1 | LFQ intensity s2 | Names | Peptide IDs / g | g | 10 | 20 | ;a 1 2 | 1;2;3;4;5;6;7;8;9;10;11;12;13;14;15;16;17;18 / " +
			"h | h | 30 | 40 | b; | 19;20;21;22;23;24;25;26;27;28;29;30;31;32;33;34;35;36;37;38;39")), Options{}, outcome{data: "ids[s1 s2] a(g,h)[10 30][20 40]"}},
		{"another quantity", files(rewritten), Options{Keep: []string{"iBAQ.*"}}, outcome{data: "ids[s1 s2] a(g,h)[1 3][2 4]"}},
		{"fewer rows", files(rewritten), Options{Drop: []string{"h"}}, outcome{data: "ids[s1 s2] a(g)[10][20]"}},
		{"ids that the labels have whole", files(rewritten, "-y.csv: id,class / LFQ.intensity.s2,B / LFQ.intensity.s1,A"), Options{Labels: "y.csv"},
			outcome{data: "ids[LFQ.intensity.s1 LFQ.intensity.s2] a(g,h)[10 30][20 40] labels[A B]"}},
		{"a file for each sample", files("a.txt: ENSG00000141510\t5 / ENSG00000012048\t7 / __no_feature\t9", "b.txt: ENSG00000141510\t6 / ENSG00000012048\t8 / __no_feature\t9"), Options{},
			outcome{err: "each hold one sample"}},
	})
}
