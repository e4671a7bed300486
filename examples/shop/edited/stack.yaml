heat_template_version: wallaby
description: A shop, with its orders on a volume and a group of workers.

parameters:
  zone:
    type: string
  workers:
    type: number
    default: 3

resources:
  net:
    type: OS::Neutron::Net

  orders:
    type: OS::Cinder::Volume
    properties:
      size: 100
      availability_zone: {get_param: zone}

  pool:
    type: OS::Heat::ResourceGroup
    properties:
      count: {get_param: workers}
      resource_def:
        type: Shop::Worker
        properties:
          name: worker-%index%
          network: {get_resource: net}
