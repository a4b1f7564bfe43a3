"""Findings and results to text, JSON, JUnit, annotations, worked steps and plots."""
