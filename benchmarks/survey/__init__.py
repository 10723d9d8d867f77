"""Every public function, estimator, model and command, at three sizes and on awkward inputs."""
