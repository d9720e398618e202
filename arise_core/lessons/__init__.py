"""The course behind the Learn page. Every lesson runs the engine itself, on a toy world."""
