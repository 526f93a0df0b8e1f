"""Infer trading calendars from the dates on which assets have values.

`repro.panel` and `repro.pricing` both use these rules, which the manual's page on calendars states.
"""
