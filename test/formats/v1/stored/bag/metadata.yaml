rosbag2_bagfile_information:
  version: 8
  storage_identifier: mcap
  duration:
    nanoseconds: 120220000000
  starting_time:
    nanoseconds_since_epoch: 0
  message_count: 93
  topics_with_message_count:
  - topic_metadata:
      name: /configuration
      type: ros_value_planner/msg/Configuration
      offered_qos_profiles: "- history: 1\n  depth: 20\n  reliability: 1\n  durability:\
        \ 1\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false"
      type_description_hash: RIHS01_44b2dc40dee6b3a1bd24b17edb40b75f6a4a488fc24764a16cc48a9652790fc9
      serialization_format: cdr
    message_count: 5
  - topic_metadata:
      name: /scene
      type: ros_value_planner/msg/Scene
      offered_qos_profiles: "- history: 1\n  depth: 1\n  reliability: 1\n  durability:\
        \ 1\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false"
      type_description_hash: RIHS01_3927fdc4886aadba93fd8f7f726bfee6c1fa266538d5937440bca08ab7166d17
      serialization_format: cdr
    message_count: 8
  - topic_metadata:
      name: /persona
      type: ros_value_planner/msg/Persona
      offered_qos_profiles: "- history: 1\n  depth: 1\n  reliability: 1\n  durability:\
        \ 1\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false"
      type_description_hash: RIHS01_506400fbe7555865d6136b8ed6676a0f6c3969e6c284a89f4f2865ccc950c0cf
      serialization_format: cdr
    message_count: 1
  - topic_metadata:
      name: /simulation/report
      type: ros_value_planner/msg/SimulationReport
      offered_qos_profiles: "- history: 1\n  depth: 20\n  reliability: 1\n  durability:\
        \ 1\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false"
      type_description_hash: RIHS01_d71e9bf9650765cf7e753b3f7882f5aaa10b2ebac6cc46ff8145f4fcd9a63942
      serialization_format: cdr
    message_count: 9
  - topic_metadata:
      name: /events
      type: ros_value_planner/msg/ExecutionEvent
      offered_qos_profiles: "- history: 1\n  depth: 500\n  reliability: 1\n  durability:\
        \ 1\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false"
      type_description_hash: RIHS01_43e6541ff23e9e0035f5ebb4c0489e4083b6642b39f7a7bc995eec796daca85c
      serialization_format: cdr
    message_count: 12
  - topic_metadata:
      name: /monitor_status
      type: ros_value_planner/msg/MonitorStatus
      offered_qos_profiles: "- history: 1\n  depth: 1\n  reliability: 1\n  durability:\
        \ 1\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false"
      type_description_hash: RIHS01_d1f6532869cc09a37228127ff6808e2bd2a5002c037809eba123b672ad533267
      serialization_format: cdr
    message_count: 20
  - topic_metadata:
      name: /value_ledger
      type: ros_value_planner/msg/ValueLedger
      offered_qos_profiles: "- history: 1\n  depth: 1\n  reliability: 1\n  durability:\
        \ 1\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false"
      type_description_hash: RIHS01_ee9b01d627e92cf12578bb90ff87f7cc41e7dbbe612ddb6096c3e1ec3b15a9ce
      serialization_format: cdr
    message_count: 7
  - topic_metadata:
      name: /requests
      type: ros_value_planner/msg/RequestStatus
      offered_qos_profiles: "- history: 1\n  depth: 50\n  reliability: 1\n  durability:\
        \ 1\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false"
      type_description_hash: RIHS01_fc9ab8f6b65d2e1a0621419ee68ab66ffeb87f85b3d5e411a3202a4ef7282f93
      serialization_format: cdr
    message_count: 6
  - topic_metadata:
      name: /forest
      type: ros_value_planner/msg/Forest
      offered_qos_profiles: "- history: 1\n  depth: 20\n  reliability: 1\n  durability:\
        \ 1\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false"
      type_description_hash: RIHS01_0abebbcddb5746b3e050daf94375964d7546ee620bed4b041c8d8fe546ae6dfb
      serialization_format: cdr
    message_count: 1
  - topic_metadata:
      name: /planner_calls
      type: ros_value_planner/msg/PlannerCall
      offered_qos_profiles: "- history: 1\n  depth: 100\n  reliability: 1\n  durability:\
        \ 1\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false"
      type_description_hash: RIHS01_53545317c3d7d25449b1abe1462c86da263d5ff6ff0cf9b81487a0ed941cafad
      serialization_format: cdr
    message_count: 1
  - topic_metadata:
      name: /plan
      type: ros_value_planner/msg/Plan
      offered_qos_profiles: "- history: 1\n  depth: 1\n  reliability: 1\n  durability:\
        \ 1\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false"
      type_description_hash: RIHS01_092a31dd900def7e8e443a15e76fc022e3f069d3fe16249ae2f85a8fea52dd11
      serialization_format: cdr
    message_count: 1
  - topic_metadata:
      name: /robot_calls
      type: ros_value_planner/msg/RobotCall
      offered_qos_profiles: "- history: 1\n  depth: 100\n  reliability: 1\n  durability:\
        \ 1\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false"
      type_description_hash: RIHS01_eff6ef99c1bb008a277ee809341ccb7f4ab8eaa32488779131ca9767b7b1625c
      serialization_format: cdr
    message_count: 12
  - topic_metadata:
      name: /observations
      type: ros_value_planner/msg/Observation
      offered_qos_profiles: "- history: 1\n  depth: 100\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false"
      type_description_hash: RIHS01_9d0f2490ebe450512d1d96668f3db792d574af6ea1315b1002399a580d922c76
      serialization_format: cdr
    message_count: 7
  - topic_metadata:
      name: /trials
      type: ros_value_planner/msg/Trial
      offered_qos_profiles: "- history: 1\n  depth: 100\n  reliability: 1\n  durability:\
        \ 1\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false"
      type_description_hash: RIHS01_c5952ece28f56600f84021eddaade302c05cba6aa0925bf02283402346705ddd
      serialization_format: cdr
    message_count: 2
  - topic_metadata:
      name: /decisions
      type: ros_value_planner/msg/Decision
      offered_qos_profiles: "- history: 1\n  depth: 20\n  reliability: 1\n  durability:\
        \ 1\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false"
      type_description_hash: RIHS01_7a9e1b4faa14949db6bd0eaf5ba70cc3051e314052d9403d8a06b61497450869
      serialization_format: cdr
    message_count: 1
  compression_format: ''
  compression_mode: ''
  relative_file_paths:
  - bag_0.mcap
  files:
  - path: bag_0.mcap
    duration:
      nanoseconds: 120220000000
    starting_time:
      nanoseconds_since_epoch: 0
    message_count: 93
  custom_data:
    ros_value_planner_format: '1'
  ros_distro: kilted
