"""What a family is written with, and how tasks are generated from one."""
