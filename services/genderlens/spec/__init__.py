"""Parameters of stages and studies: the only place that holds defaults and limits."""
