"""Check the user's code for mistakes that would give a precise but wrong answer."""
