"""Deep research in which every statement leads to an exact quote."""
