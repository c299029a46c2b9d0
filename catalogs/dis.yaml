# Inclusive deep-inelastic scattering, read from the nnpdf-data package.
datasets:
  dis-world:
    description: SLAC, BCDMS, NMC and HERA together
    kind: measurements
    citation: As its parts; tabulated by the NNPDF collaboration, arXiv:2109.02653
    licence: GPL-3.0-or-later (nnpdf-data)
    combine: [slac, bcdms, nmc, hera]

  hera:
    description: Combined H1 and ZEUS reduced cross sections
    kind: measurements
    citation: H1 and ZEUS, arXiv:1506.06042
    licence: GPL-3.0-or-later (nnpdf-data)
    combine:
      - hera-nc-ep-225
      - hera-nc-ep-251
      - hera-nc-ep-300
      - hera-nc-ep-318
      - hera-nc-em-318
      - hera-cc-ep
      - hera-cc-em
  hera-nc-ep-225:
    description: HERA neutral current, e+p at 225 GeV
    kind: measurements
    citation: H1 and ZEUS, arXiv:1506.06042
    licence: GPL-3.0-or-later (nnpdf-data)
    reader: nnpdf
    installed: HERA_NC_225GEV_EP-SIGMARED
  hera-nc-ep-251:
    description: HERA neutral current, e+p at 251 GeV
    kind: measurements
    citation: H1 and ZEUS, arXiv:1506.06042
    licence: GPL-3.0-or-later (nnpdf-data)
    reader: nnpdf
    installed: HERA_NC_251GEV_EP-SIGMARED
  hera-nc-ep-300:
    description: HERA neutral current, e+p at 300 GeV
    kind: measurements
    citation: H1 and ZEUS, arXiv:1506.06042
    licence: GPL-3.0-or-later (nnpdf-data)
    reader: nnpdf
    installed: HERA_NC_300GEV_EP-SIGMARED
  hera-nc-ep-318:
    description: HERA neutral current, e+p at 318 GeV
    kind: measurements
    citation: H1 and ZEUS, arXiv:1506.06042
    licence: GPL-3.0-or-later (nnpdf-data)
    reader: nnpdf
    installed: HERA_NC_318GEV_EP-SIGMARED
  hera-nc-em-318:
    description: HERA neutral current, e−p at 318 GeV
    kind: measurements
    citation: H1 and ZEUS, arXiv:1506.06042
    licence: GPL-3.0-or-later (nnpdf-data)
    reader: nnpdf
    installed: HERA_NC_318GEV_EM-SIGMARED
  hera-cc-ep:
    description: HERA charged current, e+p
    kind: measurements
    citation: H1 and ZEUS, arXiv:1506.06042
    licence: GPL-3.0-or-later (nnpdf-data)
    reader: nnpdf
    installed: HERA_CC_318GEV_EP-SIGMARED
  hera-cc-em:
    description: HERA charged current, e−p
    kind: measurements
    citation: H1 and ZEUS, arXiv:1506.06042
    licence: GPL-3.0-or-later (nnpdf-data)
    reader: nnpdf
    installed: HERA_CC_318GEV_EM-SIGMARED

  slac:
    description: SLAC F2 of the proton and deuteron
    kind: measurements
    citation: Whitlow et al., Phys. Lett. B 282 (1992) 475
    licence: GPL-3.0-or-later (nnpdf-data)
    combine: [slac-p, slac-d]
  slac-p:
    description: SLAC F2 of the proton
    kind: measurements
    citation: Whitlow et al., Phys. Lett. B 282 (1992) 475
    licence: GPL-3.0-or-later (nnpdf-data)
    reader: nnpdf
    installed: SLAC_NC_NOTFIXED_P_EM-F2
    options: {variant: legacy}
  slac-d:
    description: SLAC F2 of the deuteron
    kind: measurements
    citation: Whitlow et al., Phys. Lett. B 282 (1992) 475
    licence: GPL-3.0-or-later (nnpdf-data)
    reader: nnpdf
    installed: SLAC_NC_NOTFIXED_D_EM-F2
    options: {variant: legacy}

  bcdms:
    description: BCDMS reduced cross section of the proton and deuteron
    kind: measurements
    citation: BCDMS, Phys. Lett. B 223 (1989) 485 and 237 (1990) 592
    licence: GPL-3.0-or-later (nnpdf-data)
    combine: [bcdms-p, bcdms-d]
  bcdms-p:
    description: BCDMS reduced cross section of the proton
    kind: measurements
    citation: BCDMS, Phys. Lett. B 223 (1989) 485 and 237 (1990) 592
    licence: GPL-3.0-or-later (nnpdf-data)
    reader: nnpdf
    installed: BCDMS_NC_NOTFIXED_P_EM-F2
    options: {variant: legacy}
  bcdms-d:
    description: BCDMS reduced cross section of the deuteron
    kind: measurements
    citation: BCDMS, Phys. Lett. B 223 (1989) 485 and 237 (1990) 592
    licence: GPL-3.0-or-later (nnpdf-data)
    reader: nnpdf
    installed: BCDMS_NC_NOTFIXED_D_EM-F2
    options: {variant: legacy}

  nmc:
    description: NMC proton cross sections and F2d/F2p
    kind: measurements
    citation: NMC, arXiv:hep-ph/9610231 and hep-ex/9611022
    licence: GPL-3.0-or-later (nnpdf-data)
    combine: [nmc-ratio, nmc-p]
  nmc-ratio:
    description: NMC F2d/F2p
    kind: measurements
    citation: NMC, arXiv:hep-ph/9610231 and hep-ex/9611022
    licence: GPL-3.0-or-later (nnpdf-data)
    reader: nnpdf
    installed: NMC_NC_NOTFIXED_EM-F2
    options: {variant: legacy}
  nmc-p:
    description: NMC reduced cross section of the proton
    kind: measurements
    citation: NMC, arXiv:hep-ph/9610231 and hep-ex/9611022
    licence: GPL-3.0-or-later (nnpdf-data)
    reader: nnpdf
    installed: NMC_NC_NOTFIXED_P_EM-SIGMARED
    options: {variant: legacy}

  hera-charm:
    description: Combined H1 and ZEUS reduced cross section for charm
    kind: measurements
    citation: H1 and ZEUS, arXiv:1804.01019
    licence: GPL-3.0-or-later (nnpdf-data)
    reader: nnpdf
    installed: HERA_NC_318GEV_EAVG_CHARM-SIGMARED
    options: {variant: legacy}
  hera-bottom:
    description: Combined H1 and ZEUS reduced cross section for beauty
    kind: measurements
    citation: H1 and ZEUS, arXiv:1804.01019
    licence: GPL-3.0-or-later (nnpdf-data)
    reader: nnpdf
    installed: HERA_NC_318GEV_EAVG_BOTTOM-SIGMARED
    options: {variant: legacy}

  chorus:
    description: CHORUS cross sections on lead, with nuclear uncertainties
    kind: measurements
    citation: CHORUS, Phys. Lett. B 632 (2006) 65
    licence: GPL-3.0-or-later (nnpdf-data)
    combine: [chorus-nu, chorus-nubar]
  chorus-nu:
    description: CHORUS neutrino cross section on lead
    kind: measurements
    citation: CHORUS, Phys. Lett. B 632 (2006) 65
    licence: GPL-3.0-or-later (nnpdf-data)
    reader: nnpdf
    installed: CHORUS_CC_NOTFIXED_PB_NU-SIGMARED
    options: {variant: legacy_dw}
  chorus-nubar:
    description: CHORUS antineutrino cross section on lead
    kind: measurements
    citation: CHORUS, Phys. Lett. B 632 (2006) 65
    licence: GPL-3.0-or-later (nnpdf-data)
    reader: nnpdf
    installed: CHORUS_CC_NOTFIXED_PB_NB-SIGMARED
    options: {variant: legacy_dw}
