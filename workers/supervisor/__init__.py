"""`shelfmatch worker --processes N`: several workers on one machine, behind one metrics port."""

from workers.supervisor.child import obey_supervisor
from workers.supervisor.supervisor import Supervisor

__all__ = ["Supervisor", "obey_supervisor"]
