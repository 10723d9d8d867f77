"""The test of a tanh network's size: a penalised fit, the score of more units, and draws of its noise."""

from asymptotics.selection.networks.ladder import NetworkLadder

__all__ = ["NetworkLadder"]
