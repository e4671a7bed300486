resource_registry:
  Shop::Worker: worker.yaml

parameters:
  zone: az1
