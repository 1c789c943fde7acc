"""What each subgoal would bring, wherever in an agenda it came."""
