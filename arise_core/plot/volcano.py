from arise_core.plot.volcano_plot import volcano as volcano
