import os, json
from types import SimpleNamespace
T = SimpleNamespace(wide=20, fence=.5, cap=3, step=2, rstep=0, given=1, alike=.97, lift=1, local=2, nfloor=.02, gfloor=1e-4,
  own=1, kernel=1, self_=30, ridge=2, sharp=3, eps=.01, delta=2, rate=.05, rcount=10, odds=8, spectral=1, tree=0, kmeans=1, steer=1, fisher=1,
  rounds=[[2,4],[4,1],[6,1]], W=[35,45,10,12,10,5], kstart=1, floor=1e-4, wgap=1, once=2, stray=1e-3, doubt=1, dump=0, cost=3, teachz=0, rival=5, peta=.3, nk=3, folds=8, pw=1, mean=1)
vars(T).update(json.loads(os.environ.get("T", "{}")))
