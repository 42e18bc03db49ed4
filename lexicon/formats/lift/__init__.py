"""LIFT, the XML in which FieldWorks, WeSay and The Combine exchange dictionaries."""
