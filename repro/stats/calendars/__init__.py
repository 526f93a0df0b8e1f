"""Infer trading calendars from the dates on which assets have values.

`repro.panel` and `repro.pricing` both use these rules, which docs/calendars.md states.
"""
