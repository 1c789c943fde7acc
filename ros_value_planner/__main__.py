from ros_value_planner.app.commands.main import main

main()
