import os, json
from types import SimpleNamespace
T = SimpleNamespace(wide=0, fence=.5, cap=3, step=2, rstep=3, given=3, std=1, rng=1, dens=0, alike=.97, lift=1, local=2, nfloor=.02, gfloor=1e-4,
  own=1, kernel=1, self_=6, ridge=2, sharp=3, eps=.01, delta=3, rate=.05, rcount=10, odds=8, spectral=1, tree=0, kmeans=1, steer=1, fisher=1,
  rounds=[[2,4],[4,1],[6,1]], W=[35,45,10,12,10,5], kstart=0, floor=1e-4, wgap=1, once=3, trust=3, strust=0, efloor=.005, logk=1, tail=6, esc=2, stray=1e-3, doubt=1, dump=0, cost=3, teachz=0, rival=3, peta=1.5, nk=2, folds=8, pw=1, mean=1)
vars(T).update(json.loads(os.environ.get("T", "{}")))
