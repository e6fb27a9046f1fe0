// A made-up lobby file with the awkward parts of real ones. { A brace in a comment.
#define DEFAULT_PENALTY 5

class Params {
	class WFBE_C_AI_TEAMS_ENABLED {
		title = "$STR_AI";
		values[] = {0,1};
		texts[] = {"Off","On"};
		default = 0; // } another
	};
	class WFBE_C_WEATHER_FOG {
		title = "Brouillard léger; ""default = 7;"" }";
		values[] = {0, 0.25,
			0.5};
		default = 0.25;
	};
	/*
	class WFBE_C_RESPAWN_MOBILE {
		default = 0;
	};
	*/
	#ifndef VANILLA
	class WFBE_C_RESPAWN_DELAY {
		values[] = {10,15,45};
		default = 45;
	};
	#else
	class WFBE_C_RESPAWN_DELAY { default = 10; };
	#endif
	class WFBE_C_RESPAWN_CAMPS_MODE
	{
		values[]={0,1,2,3};
		default=1;
	};
	class WFBE_C_RESPAWN_PENALTY { values[] = {0,1,2,3,4,5}; default = DEFAULT_PENALTY; };
};
