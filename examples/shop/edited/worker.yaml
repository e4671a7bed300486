heat_template_version: wallaby

parameters:
  name:
    type: string
  network:
    type: string

resources:
  config:
    type: OS::Heat::SoftwareConfig
    properties:
      config: {get_file: cloud-init.cfg}

  server:
    type: OS::Nova::Server
    properties:
      name: {get_param: name}
      image: debian-12
      flavor: m1.small
      networks:
        - network: {get_param: network}
      user_data_format: RAW
      user_data: {get_resource: config}
