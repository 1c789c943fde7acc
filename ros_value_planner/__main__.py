from ros_value_planner.cli.main import main

main()
